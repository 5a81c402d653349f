export const openShare = (session, sharePicture) => sharePicture();
